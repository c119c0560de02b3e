// Small comforts for any admin form, switched on by data attributes.

// The second click of a double click may land on whatever the first one put under the pointer.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("a[href], button:not([type=button])")) event.preventDefault();
});

// The server acts once on a form that it gets twice. This tells it that one from a fresh page is new.
const PAGE = String(Math.random());
document.addEventListener("formdata", ({ target, formData }) => {
  if (target.getAttribute("method") === "post") formData.set("sent_from", PAGE);
});

// data-confirm on a button: ask before submitting.
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// data-buttons-only on a form: Enter in a field does not press its first button, which may publish.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("[data-buttons-only] input")) event.preventDefault();
});

// data-check-all="name" on a check box: tick or clear every box of that name in its form.
for (const master of document.querySelectorAll("[data-check-all]")) {
  master.addEventListener("change", () => {
    for (const box of master.form.elements) {
      if (box.name === master.dataset.checkAll) box.checked = master.checked;
    }
  });
}

for (const button of document.querySelectorAll("[data-back]")) {
  button.hidden = history.length < 2;
  button.addEventListener("click", () => history.back());
}

for (const field of document.querySelectorAll("[data-browser-timezone]")) {
  field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}

// data-job="address" on a progress bar: follow that job, and reload the page when it ends.
const POLL_MILLISECONDS = 500;
for (const bar of document.querySelectorAll("progress[data-job]")) {
  const timer = setInterval(async () => {
    const response = await fetch(bar.dataset.job, { headers: { accept: "application/json" } });
    const job = await response.json();
    if (!response.ok || job.finished) {
      clearInterval(timer);
      location.reload();
    } else if (job.progress) {
      bar.value = job.progress;
      bar.labels[0].querySelector("span").textContent = job.step;
    }
  }, POLL_MILLISECONDS);
}

// data-tally="name" on a label's text: say how many boxes of that name are ticked.
for (const tally of document.querySelectorAll("[data-tally]")) {
  const [form, resting] = [tally.closest("form"), tally.textContent];
  form.addEventListener("change", () => {
    const ticked = new FormData(form).getAll(tally.dataset.tally).length;
    tally.textContent = ticked ? `${ticked} selected` : resting;
  });
}

document.addEventListener("change", (event) => {
  if (event.target.matches("[data-submit-on-change]")) event.target.form.requestSubmit();
});

// data-copy on a button: copy the field before it. Plain HTTP has no navigator.clipboard.
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  button.previousElementSibling.select();
  if (document.execCommand("copy")) button.textContent = "Copied";
});
