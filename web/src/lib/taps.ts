const doubleTapMs = 500;
const nearPx = 30;

let last: MouseEvent | undefined;

/** For `@click.capture` around buttons whose click puts the next thing's button under the pointer. */
export function dropDoubleTap(event: MouseEvent): void {
  if (event.detail === 0) return; // a key pressed it
  const repeats = last && event.timeStamp - last.timeStamp < doubleTapMs && Math.hypot(event.x - last.x, event.y - last.y) < nearPx;
  if (repeats) event.stopPropagation();
  else last = event;
}
