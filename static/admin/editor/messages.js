// Telling the author what went wrong. `report(null)` clears it.

const LOGGED_OUT = 401;

export function report(error) {
  const trouble = document.getElementById("trouble");
  const loggedOut = error?.status === LOGGED_OUT;
  showLogin(loggedOut);
  trouble.textContent = error?.message ?? "";
  trouble.hidden = !error || loggedOut;
}

export function showLogin(needed) {
  document.getElementById("logged-out").hidden = !needed;
}
