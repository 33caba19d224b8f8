// An analysis, drawn on the board.

import type { JSX } from "preact";
import type { Candidate, Move } from "../answers";
import { counted, percent, signed } from "../format";
import { type Layout, lookIn, type Point, pointsOf, translate } from "./layout";
import { Trail } from "./trail";

export interface Marks {
  candidates: Candidate[];
  /** The one whose expected line is drawn, in place of the others. */
  focus?: Candidate;
}

function endOf(layout: Layout, move?: Move): Point | undefined {
  const path = move?.paths.at(-1);
  return path && pointsOf(layout, path).at(-1);
}

function Callout(props: { layout: Layout; candidate: Candidate }): JSX.Element | null {
  const { box } = props.layout;
  const { visits, value, prior, line } = props.candidate;
  const at = endOf(props.layout, line[0]);
  if (!at) return null;
  const text = `${signed(value)} · ${counted(visits, "visit")} · prior ${percent(prior)}`;
  const scale = box.width / 48;
  const half = (text.length * 0.26 + 0.5) * scale;
  const x = Math.min(Math.max(at.x, box.x + half), box.x + box.width - half);
  const y = at.y + (at.y - box.y < 2 ? 1 : -1) * (0.55 + scale);
  return (
    <g class="callout" transform={`${translate({ x, y })} scale(${scale})`}>
      <rect x={-half / scale} y={-0.9} width={(2 * half) / scale} height={1.8} rx={0.5} />
      <text>{text}</text>
    </g>
  );
}

interface Props {
  layout: Layout;
  marks: Marks;
}

/** In the order to draw them, which is the first last. */
function numbered({ candidates, focus }: Marks): { move: Move; number: number }[] {
  const most = 5;
  const moves = focus?.line ?? candidates.flatMap(({ line }) => line.slice(0, 1));
  return moves
    .slice(0, most)
    .map((move, i) => ({ move, number: i + 1 }))
    .toReversed();
}

export function MarkTrails({ layout, marks }: Props): JSX.Element {
  return (
    <g>
      {numbered(marks).map(({ move, number }) =>
        move.paths
          .filter(({ places }) => places.length > 1)
          .map((path, i) => (
            <Trail
              key={`${number} ${i}`}
              layout={layout}
              path={path}
              kind={`${marks.focus ? "" : "advice"} ${number === 1 ? "strong" : ""}`}
            />
          )),
      )}
    </g>
  );
}

export function MarkLabels({ layout, marks }: Props): JSX.Element {
  const explained = marks.focus ?? marks.candidates[0];
  const scale = Math.sqrt(layout.box.width / 17);
  return (
    <g class="marks">
      {numbered(marks).map(({ move, number }) => {
        const at = endOf(layout, move);
        const look = marks.focus ? `look-${lookIn(layout, move.seat)}` : "advice";
        return (
          at && (
            <g key={number} class={`badge ${look}`} transform={`${translate(at)} scale(${scale})`}>
              <circle r={0.33} />
              <text>{number}</text>
            </g>
          )
        );
      })}
      {explained && <Callout layout={layout} candidate={explained} />}
    </g>
  );
}
