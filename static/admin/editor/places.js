// Places in the text that keep to their words while the author types on.

const places = new Set();
let known;

// `at` stays true until `forget` is called.
export function keepPlace(field, at) {
  if (!places.size) known = field.value;
  const place = { at, forget: () => places.delete(place) };
  places.add(place);
  return place;
}

// Moves a place on, along with any kept later at the same spot, so that they stay in their order.
export function advance(place, to) {
  const [all, from] = [[...places], place.at];
  for (const each of all.slice(all.indexOf(place))) if (each.at === from) each.at = to;
}

// Call it whenever the text has changed. What is typed right at a place goes after it.
export function movePlaces({ value, selectionEnd }) {
  if (!places.size) return;
  const shared = Math.min(known.length, value.length);
  let [head, tail] = [0, 0];
  // A change ends at the cursor, which settles where it lies in a run of equal letters.
  while (tail < Math.min(shared, value.length - selectionEnd) && known.at(-1 - tail) === value.at(-1 - tail)) tail += 1;
  while (head + tail < shared && known[head] === value[head]) head += 1;
  while (head + tail < shared && known.at(-1 - tail) === value.at(-1 - tail)) tail += 1;
  for (const place of places) {
    if (place.at > head) place.at = Math.max(head, place.at + value.length - known.length);
  }
  known = value;
}
