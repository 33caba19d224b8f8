// What is drawn over the pieces: an analysis, the ways to a square, and captures.

import type { JSX } from "preact";
import type { Move, Path, Piece, Scene } from "../answers";
import { type Layout, lookIn, type Point, pointsOf, translate } from "./layout";
import { Trail } from "./trail";

/** A move on offer. Each has a letter, since the numbers on a board are distances. */
export interface Offer extends Move {
  advice: string;
  /** Otherwise it goes by its place among the offers. */
  letter?: string;
  /** How an analysis rates it, as classes. */
  standing?: string;
}

export interface Marks {
  offers: Offer[];
  /** Moves to draw in place of their trails: the line that is expected after one. */
  line?: Move[];
}

export function letterOf(index: number): string {
  return String.fromCharCode(65 + index);
}

function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** The nearest point to `end` where a badge would cover nothing. */
function freePoint({ box }: Layout, end: Point, taken: Point[], room: number): Point {
  const rings = [0, 1, 1.5, 2, 3].map((radius) => radius * room);
  const points = rings.flatMap((radius) =>
    [7, 1, 5, 3, 6, 0, 2, 4].map((eighth) => ({
      x: end.x + radius * 1.01 * Math.cos((eighth * Math.PI) / 4),
      y: end.y + radius * 1.01 * Math.sin((eighth * Math.PI) / 4),
    })),
  );
  const isInside = ({ x, y }: Point): boolean =>
    Math.min(x - box.x, y - box.y, box.x + box.width - x, box.y + box.height - y) > room / 2;
  return (
    points.find((at) => isInside(at) && taken.every((other) => distance(at, other) >= room)) ?? end
  );
}

export function MarkTrails({ layout, marks }: { layout: Layout; marks: Marks }): JSX.Element {
  const moves: (Move & { standing?: string })[] = marks.line?.slice(0, 5) ?? marks.offers;
  return (
    <g>
      {moves.map(({ paths, standing = "" }, nth) =>
        paths
          .filter(({ places }) => places.length > 1)
          .map((path, i) => (
            <Trail
              key={`${nth} ${i}`}
              {...{ layout, path }}
              kind={`${marks.line ? "" : "advice"} ${nth === 0 ? "strong" : standing}`}
            />
          )),
      )}
    </g>
  );
}

/** They keep clear of the pieces, and of the ends of the `covered` paths. */
export function Badges(props: {
  layout: Layout;
  scene: Scene;
  offers: Offer[];
  covered: Path[];
  onMove?: (move: string) => void;
}): JSX.Element {
  const { layout, scene, offers, covered, onMove } = props;
  const radius = 0.36 * Math.sqrt(layout.box.width / 17);
  const taken = scene.pieces.map(({ seat, place }) => layout.point(seat, place, 0));
  taken.push(...covered.flatMap((path) => pointsOf(layout, path).slice(-1)));
  const badges = offers.map(({ move, paths, advice, letter, standing = "" }, i) => {
    const end = paths.flatMap((path) => pointsOf(layout, path)).at(-1);
    if (!end) return null;
    const at = freePoint(layout, end, taken, radius + 0.5);
    taken.push(at);
    // Its tie stops short, so as not to hide what is there.
    const short = Math.min(0.35 / distance(at, end), 1);
    const [x, y] = [end.x + (at.x - end.x) * short, end.y + (at.y - end.y) * short];
    return (
      <g
        key={move}
        class={`badge advice ${standing}`}
        data-offer={move}
        onClick={() => onMove?.(move)}
      >
        <title>{advice}</title>
        <path class="tie" d={`M${at.x} ${at.y}L${x} ${y}`} />
        <g transform={`${translate(at)} scale(${radius})`}>
          <circle r={1} />
          <text>{letter ?? letterOf(i)}</text>
        </g>
      </g>
    );
  });
  return <g>{badges}</g>;
}

/** A ring of spikes round each piece that a move is about to capture. */
export function Threats({ layout, pieces }: { layout: Layout; pieces: Piece[] }): JSX.Element {
  return (
    <g>
      {pieces.map(({ seat, place }, i) => (
        <circle
          key={i}
          class="threat"
          transform={translate(layout.point(seat, place, 0))}
          r={0.66}
        />
      ))}
    </g>
  );
}

/** Where each piece was captured, and the way that it went. */
export function Captures({ layout, pieces }: { layout: Layout; pieces: Piece[] }): JSX.Element {
  return (
    <g>
      {pieces.map(({ seat, place }, i) => {
        const from = layout.point(seat, place, 0);
        const to = layout.sentTo?.(seat) ?? from;
        return (
          <g key={i} class={`capture look-${lookIn(layout, seat)}`}>
            <path class="way" d={`M${from.x} ${from.y}L${to.x} ${to.y}`} />
            <path transform={translate(from)} d="M-.55-.55L.55.55M-.55.55L.55-.55" />
          </g>
        );
      })}
    </g>
  );
}
