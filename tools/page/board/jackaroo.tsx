import type { JSX } from "preact";
import type { Game, Gesture, Move, Path } from "../answers";
import { range } from "../format";
import { cardsUnder, jackarooGuide } from "../guides/jackaroo";
import { faceOf } from "./cards";
import {
  cardId,
  type Click,
  type Drawing,
  type Layout,
  pieceClick,
  type Point,
  targetClick,
  translate,
} from "./layout";
import { Key, Shape } from "./shape";

const seats = 4;
const cellsEach = 19;
const gate = cellsEach - 2;
const diagonal = Math.SQRT1_2;
const reach = 8 + 3 * diagonal;

// The board is a cross. These are places in the quarter of the seat at the bottom.

function onTrack(cell: number): Point {
  if (cell <= 6) return { x: -2, y: reach - cell };
  if (cell <= 9) return { x: -2 - (cell - 6) * diagonal, y: reach - 6 - (cell - 6) * diagonal };
  if (cell <= 15) return { x: 15 - cell - reach, y: 2 };
  return { x: -reach, y: gate - cell };
}

const homeCentre = { x: -6.9, y: 6.9 };

// Beside the first cells, pointing along the track.
const arrow = [
  { x: -1.3, y: reach - 1.7 },
  { x: -1, y: reach - 2.1 },
  { x: -0.7, y: reach - 1.7 },
];

function inHome(nth: number): Point {
  return { x: homeCentre.x - 0.58 + (nth % 2) * 1.16, y: homeCentre.y - 0.58 + (nth >> 1) * 1.16 };
}

function inSafe(cell: number): Point {
  return { x: 0, y: reach - cell };
}

/** A cell's number goes on the outside of the track. */
function besideTrack(cell: number): Point {
  const { x, y } = onTrack(cell);
  if (cell < 6) return { x: x - 0.78, y };
  if (cell <= 9) return { x: x - 0.76 + (cell - 6) * 0.15, y: y + 0.3 + (cell - 6) * 0.15 };
  return cell <= 15 ? { x, y: y + 0.76 } : { x: x - 0.78, y };
}

function cardFirst({ seat, move, paths, captured }: Gesture): Click[][] {
  const [word = "", rest] = move.split(" ");
  if (word === "fold") return [[{ kind: "action", id: "Fold" }]];
  const card: Click = { kind: "card", id: cardId(word) };
  if (paths.length === 0) {
    const action = rest === "burn" ? "Burn the next player" : `Discard the ${faceOf(word)}`;
    return [[card, { kind: "action", id: action }]];
  }
  if (word === "J") {
    const pieces = paths.map(pieceClick);
    return [
      [card, ...pieces],
      [card, ...pieces.toReversed()],
    ];
  }
  const steps = (path: Path): string => (word === "7" ? String(path.places.length - 1) : "");
  const clicks = [
    card,
    ...paths.flatMap((path) => [pieceClick(path), targetClick(path, steps(path))]),
  ];
  // A click on one's own piece may only have been meant to choose it.
  const hurtsTeam = captured?.some((piece) => (piece.seat - seat) % 2 === 0);
  return [hurtsTeam ? [...clicks, { kind: "action", id: "Send it Home" }] : clicks];
}

/** The piece can also come before its card. */
function routes(gesture: Gesture): Click[][] {
  return cardFirst(gesture).flatMap((clicks): Click[][] => {
    const [card, piece, ...rest] = clicks;
    if (!card || piece?.kind !== "piece") return [clicks];
    return [clicks, [{ ...piece, unasked: true }, card, ...rest]];
  });
}

function prompt({ kind }: Click, chosen: Click[], game: Game): string {
  const [card, piece, target] = ["card", "piece", "target"].map((wanted) =>
    chosen.find((click) => click.kind === wanted),
  );
  if (kind === "card" && piece) return "Choose a card to move it. The others cannot.";
  if (kind === "card")
    return "Choose a card to play. Get your pieces and your partner's round to their Safe zones.";
  if (kind === "action")
    return target ? "This hurts your own team." : "This card can move nothing now.";
  if (target)
    return kind === "piece" ? "Which piece takes the rest of the 7?" : "Choose where it goes.";
  if (kind === "piece" && piece) return "Choose the piece to swap it with.";
  const does = cardsUnder(game).find(({ rank }) => cardId(rank) === card?.id)?.does ?? "";
  if (kind === "piece") return `${does} Choose a piece.`;
  return card?.id === cardId("7")
    ? "Go 7, or fewer to split it with another piece."
    : `${does} Choose where it goes.`;
}

function placeName(place: string): string {
  if (place === "H") return "Home";
  return place.startsWith("S") ? `Safe cell ${place.slice(1)}` : `cell ${place}`;
}

/** What the last card did, where the board would not show it. */
function pileCaption(last?: Move): string {
  if (last?.ends_deal) return "New deal";
  if (!last || last.paths.length > 0) return "Last card";
  if (last.move.startsWith("fold")) return "Folded";
  return last.move.endsWith("burn") ? "Burn" : "Discarded";
}

function layout(viewer: number, game: Game): Layout {
  const turned = (seat: number, point: Point): Point =>
    range((seat - viewer + seats) % seats).reduce(({ x, y }) => ({ x: -y, y: x }), point);

  const hole = (seat: number, at: Point, kind: string): JSX.Element => (
    <circle
      class={`hole ${kind}`}
      transform={translate(turned(seat, at))}
      r={kind === "base" ? 0.3 : 0.36}
    />
  );
  const line = (seat: number, points: Point[]): string =>
    "M" + points.map((point) => Object.values(turned(seat, point)).join(" ")).join("L");
  const caption = (seat: number, at: Point, text: string | number, kind: string): JSX.Element => (
    <text class={kind} transform={translate(turned(seat, at))}>
      {text}
    </text>
  );

  const zones = (seat: number): JSX.Element => {
    const home = turned(seat, homeCentre);
    return (
      <g key={seat} class={`look-${seat}`}>
        <path class="lane" d={line(seat, range(cellsEach + 1).map(onTrack))} />
        <path class="zone" d={line(seat, [inSafe(1), inSafe(4)])} />
        <circle class="home" transform={translate(home)} r={1.6} />
        <text class="caption" x={home.x} y={home.y + 2.1}>
          Home
        </text>
        <path class="course" d={line(seat, arrow)} />
        {caption(seat, inSafe(5.2), "Safe", "caption")}
      </g>
    );
  };

  const holes = (seat: number): JSX.Element => (
    <g key={seat} class={`look-${seat}`}>
      {range(cellsEach).map((cell) => hole(seat, onTrack(cell), cell === 0 ? "base" : ""))}
      {range(cellsEach).map((cell) =>
        caption(
          seat,
          besideTrack(cell),
          seat * cellsEach + cell,
          (seat * cellsEach + cell) % 5 === 0 ? "coordinate major" : "coordinate minor",
        ),
      )}
      {range(4).map((nth) => [hole(seat, inSafe(nth + 1), "own"), hole(seat, inHome(nth), "own")])}
    </g>
  );

  const firePile = (last?: Move): JSX.Element => {
    const card = last && !last.move.startsWith("fold") ? last.move.charAt(0) : "";
    return (
      <g>
        <rect
          class={card ? "fire" : "fire empty"}
          x={-1}
          y={-1.6}
          width={2}
          height={2.8}
          rx={0.2}
        />
        <text class="fire-rank" y={-0.1}>
          {faceOf(card)}
        </text>
        {card && last && (
          <g transform="translate(-.62 -1.2) scale(.5)">
            <Shape look={last.seat} />
          </g>
        )}
        <text class="caption" y={1.75}>
          {pileCaption(last)}
        </text>
      </g>
    );
  };

  const edge = reach + 1.3;
  return {
    box: { x: -edge, y: -edge, width: 2 * edge, height: 2 * edge },
    stepMs: 75,
    point(seat, place, nth) {
      if (place === "H") return turned(seat, inHome(nth));
      if (place.startsWith("S")) return turned(seat, inSafe(Number(place.slice(1))));
      const cell = Number(place);
      return turned(Math.floor(cell / cellsEach), onTrack(cell % cellsEach));
    },
    ground: (_scene, last) => (
      <g>
        <rect class="land" x={-edge} y={-edge} width={2 * edge} height={2 * edge} rx={1} />
        {range(seats).map(zones)}
        {range(seats).map(holes)}
        {firePile(last)}
      </g>
    ),
    routes,
    prompt: (next, chosen) => prompt(next, chosen, game),
    placeName,
    sentTo: (seat) => turned(seat, homeCentre),
    cardHints: Object.fromEntries(cardsUnder(game).map(({ rank, hint }) => [rank, hint])),
    legend: (
      <>
        <Key look={viewer} mark="protected">
          protected: cannot be passed or captured
        </Key>
        <span>
          <svg class={`token look-${viewer}`} viewBox="-.55 -.55 1.1 1.1" aria-hidden>
            <circle class="hole base" r={0.36} />
          </svg>
          Base, where pieces enter
        </span>
      </>
    ),
  };
}

export const jackaroo: Drawing = {
  title: "Jackaroo",
  variants: [
    ["basic rules", "jackaroo"],
    ["Jawaker rules", "jackaroo:rules=jawaker"],
    ["complex rules", "jackaroo:rules=complex"],
    ["Gulf rules", "jackaroo:rules=gulf"],
  ],
  layout,
  guide: jackarooGuide,
};
