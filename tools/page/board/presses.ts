// One press plays at most one move, however long a key is held or however a click bounces.

const playing = "[data-click], [data-offer]";
// Not every browser counts taps as it counts clicks.
const [doubleTapMs, doubleTapPixels] = [350, 24];

let last: { click: MouseEvent; shown: string } | undefined;
let input = "";

export function isUsingKeys(): boolean {
  return input === "keys";
}

function swallowIfPlaying(event: Event): void {
  if (!(event.target instanceof Element && event.target.closest(`${playing}, .board`))) return;
  event.preventDefault();
  event.stopPropagation();
}

function repeats(click: MouseEvent, before: MouseEvent): boolean {
  const moved = Math.hypot(click.clientX - before.clientX, click.clientY - before.clientY);
  const isSoon = click.timeStamp - before.timeStamp < doubleTapMs;
  return click.detail > 1 || (input === "touch" && isSoon && moved < doubleTapPixels);
}

/** The second half of a double click never lands on a board that the first did not see. */
function guardClick(click: MouseEvent): void {
  if (!click.isTrusted || isUsingKeys()) return;
  const position = document.querySelector(".table")?.getAttribute("data-position");
  const shown = `${location.hash} ${position ?? ""}`;
  if (last && last.shown !== shown && repeats(click, last.click)) swallowIfPlaying(click);
  else last = { click, shown };
}

export function guardPresses(): void {
  const listen = <K extends keyof WindowEventMap>(
    type: K,
    listener: (event: WindowEventMap[K]) => void,
  ): void => {
    addEventListener(type, listener, true);
  };
  listen("click", guardClick);
  listen("pointerdown", ({ pointerType }) => {
    input = pointerType;
  });
  listen("keydown", (event) => {
    input = "keys";
    if (event.repeat && (event.key === "Enter" || event.key === " ")) swallowIfPlaying(event);
  });
}
