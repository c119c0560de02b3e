// The form carries every typed reply through its own buttons. Any other way off the page asks first.

let sending = false;
window.addEventListener("submit", (event) => {
  sending = !event.defaultPrevented && event.target.id === "comments";
});
window.addEventListener("beforeunload", (event) => {
  const typed = [...document.querySelectorAll("#comments textarea")].some((reply) => reply.value.trim());
  if (typed && !sending) event.preventDefault();
  sending = false;
});
