import type { JSX } from "preact";
import type { Path } from "../answers";
import { type Layout, lookIn, type Point, pointsOf, translate } from "./layout";

/** A leap bends to its left, so that there and back are two lines. */
function bend(from: Point, to: Point, by: number): Point {
  return {
    x: (from.x + to.x) / 2 + (to.y - from.y) * by,
    y: (from.y + to.y) / 2 - (to.x - from.x) * by,
  };
}

/** An arrow along a path, or a ring where a piece only appears. */
export function Trail(props: { layout: Layout; path: Path; kind: string }): JSX.Element | null {
  const { layout, path, kind } = props;
  const points = pointsOf(layout, path);
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return null;
  const look = lookIn(layout, path.seat);

  let line = `M${first.x} ${first.y}`;
  let [from, control] = [first, first];
  for (const to of points.slice(1)) {
    control = bend(from, to, layout.leaps ? 0.06 : 0);
    line += `Q${control.x} ${control.y} ${to.x} ${to.y}`;
    from = to;
  }
  const degrees = (Math.atan2(last.y - control.y, last.x - control.x) * 180) / Math.PI;
  return (
    <g class={`trail look-${look} ${kind}`}>
      {points.length === 1 ? (
        <circle class="line" transform={translate(last)} r={0.48} />
      ) : (
        <>
          <path class="line" d={line} />
          <path transform={`${translate(last)} rotate(${degrees})`} d="M-.36 0l-.32-.19v.38z" />
        </>
      )}
      {layout.leaps &&
        points.slice(1, -1).map((at, i) => <circle key={i} transform={translate(at)} r={0.13} />)}
    </g>
  );
}
