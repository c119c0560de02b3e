// Choosing among a post's tags selects the post, so that the choice is not left behind.

document.addEventListener("change", ({ target }) => {
  const choices = target.closest(".tag-choices");
  const post = choices?.closest("li").querySelector("[name=post]");
  if (post && post.checked !== Boolean(choices.querySelector(":checked"))) post.click();
});
