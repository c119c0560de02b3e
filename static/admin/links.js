// The page of broken links: follows a check that is under way, and carries on a long repair.

const POLL_MILLISECONDS = 1000;

document.getElementById("next-round")?.requestSubmit();

// Rows are not replaced under the author's hand: only an empty list is filled in.
while (document.querySelector("[data-checking]")) {
  await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) continue;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.getElementById("summary")) break; // logged out
  for (const id of document.querySelector("#list li") ? ["summary"] : ["summary", "list"]) {
    document.getElementById(id).replaceWith(page.getElementById(id));
  }
}
