// Telling the author what went wrong. `report(null)` clears it.

const LOGGED_OUT = 401;

export function report(error) {
  const trouble = document.getElementById("trouble");
  const loggedOut = error?.status === LOGGED_OUT;
  document.getElementById("logged-out").hidden = !loggedOut;
  trouble.textContent = error?.message ?? "";
  trouble.hidden = !error || loggedOut;
}
