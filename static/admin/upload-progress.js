// Sends the import form with a progress bar, since an export can take minutes to upload.

const form = document.querySelector("form[data-upload-limit]");
const progress = form.querySelector("[data-upload-progress]");
const problem = form.querySelector("[data-upload-error]");

function show({ busy = false, error = "" }) {
  progress.hidden = !busy;
  problem.hidden = !error;
  problem.textContent = error;
  for (const button of form.querySelectorAll("button")) button.disabled = busy;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (form.elements.file.files[0].size > form.dataset.uploadLimit) {
    return show({ error: "That file is too large to upload. Use `blog import` on the server." });
  }
  const fields = new FormData(form, event.submitter);
  const request = new XMLHttpRequest();
  request.upload.onprogress = ({ loaded, total }) => (progress.control.value = loaded / total);
  request.onerror = () => show({ error: "The upload was cut off. Please try again." });
  request.onload = () => {
    const error = request.response?.detail ?? `The upload was refused (status ${request.status}).`;
    show({ error: request.status < 400 ? "" : error });
    if (request.status < 400) location.assign(request.responseURL);
  };
  request.open("POST", form.action);
  request.setRequestHeader("accept", "application/json");
  request.responseType = "json";
  request.send(fields);
  show({ busy: true });
});
