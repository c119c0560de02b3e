// Bringing the page in line with the server's answer, keeping whatever was typed while waiting for it.

export function adopt(form, answer, sentFields) {
  const isTypedOn = (field) => valueOf(field) !== (sentFields.getAll(field.name).at(-1) ?? "");
  const meanwhile = [...form.querySelectorAll("[data-swap] [name]:not([type=hidden], button)")].filter(isTypedOn);
  const focused = document.activeElement;
  form.action = answer.forms.editor.getAttribute("action");
  document.title = answer.title;

  for (const field of [form.elements.title, form.elements.body]) {
    const stored = answer.forms.editor.elements[field.name].value;
    if (stored === sentFields.get(field.name)) continue;
    // Another tab's text cannot be shown over fresh typing, so this tab stays based on the old one.
    if (isTypedOn(field)) answer.getElementById("state")?.remove();
    else field.value = stored;
  }
  for (const part of answer.querySelectorAll("[data-swap]")) {
    document.getElementById(part.id).replaceWith(part);
  }
  const twin = ({ name, id }) => (id ? document.getElementById(id) : form.querySelector(`[name="${name}"]:not([type=hidden], button)`));
  for (const field of meanwhile) twin(field)?.replaceWith(field);
  if (!focused.isConnected || meanwhile.includes(focused)) twin(focused)?.focus();
  for (const type of ["change", "answer"]) form.dispatchEvent(new Event(type));
}

function valueOf(field) {
  return field.type === "checkbox" && !field.checked ? "" : field.value;
}
