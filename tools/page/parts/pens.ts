// How a chart's lines are told apart. A study's SVG follows the same order.

import { range } from "../format";

export interface Pen {
  /** As #rrggbb, and in a tone that shows on both light and dark. */
  colour: string;
  /** The lengths of its dashes and of the gaps after them, in pixels. */
  dashes?: number[];
}

const palette = ["#d9622b", "#2f86d6", "#2a9d68", "#a266d9", "#c79a12", "#d6528f", "#1fa3ad"];

/** Once the colours are used up: a dash, and then a dash with more and more dots. */
export function penOf(index: number): Pen {
  const lap = Math.floor(index / palette.length);
  const dashes = lap === 0 ? undefined : [8, 3, ...range(lap - 1).flatMap(() => [2, 3])];
  return { colour: palette[index % palette.length] ?? "", dashes };
}

/** A sample of its line, as a CSS background. */
export function swatchOf({ colour, dashes = [1] }: Pen): string {
  let end = 0;
  const stops = dashes.map((length, i) => `${i % 2 ? "#0000" : colour} 0 ${(end += length)}px`);
  return `repeating-linear-gradient(to right, ${stops.join()})`;
}
