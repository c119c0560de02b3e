// Telling the author what went wrong.

export const LOGGED_OUT = 401;
const [loggedOut, trouble] = ["logged-out", "trouble"].map((id) => document.getElementById(id));
const troubles = new Map();

// What is wrong with one kind of work, such as "save". It stands until that kind reports nothing.
export function report(kind, message) {
  if (message) troubles.set(kind, message);
  else troubles.delete(kind);
  draw();
}

// Any request tells whether the login still holds, except one that gets no answer.
export async function mindingLogin(asking) {
  try {
    const answer = await asking;
    loggedOut.hidden = true;
    return answer;
  } catch (error) {
    if (error.status === LOGGED_OUT) loggedOut.hidden = false;
    throw error;
  } finally {
    draw();
  }
}

export const isLoggedOut = () => !loggedOut.hidden;

function draw() {
  const text = [...troubles.values()].join(" ");
  if (trouble.textContent !== text) trouble.textContent = text;
  trouble.hidden = !text || isLoggedOut();
}
