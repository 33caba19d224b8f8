// What a game supplies for its board to be drawn and played on. It holds none of the rules.

import type { JSX } from "preact";
import type { Game, Gesture, Move, Path, Scene } from "../answers";

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** One step in making a move. Steps with the same `id` are the same click. */
export type Click =
  /** One that is `unasked` can start a move, but is never prompted for or chosen for the person. */
  | { kind: "card" | "piece"; id: string; unasked?: true }
  | { kind: "target"; id: string; path: Path; label: string }
  | { kind: "action"; id: string };

export interface Layout {
  /** A piece is about 1 across. */
  box: Box;
  /** Each seat's colour and shape, where they are not in order. */
  looks?: number[];
  /** How long a piece takes over each step of a path. */
  stepMs: number;
  /** Whether each step is a leap of its own, or part of one glide. */
  leaps?: boolean;
  /** `nth` tells apart the pieces that share a place. */
  point: (seat: number, place: string, nth: number) => Point;
  ground: (scene: Scene, last?: Move) => JSX.Element;
  /** Each order of clicks that makes this move. */
  routes: (gesture: Gesture) => Click[][];
  /** What to ask for, when the next click is of this kind. */
  prompt: (next: Click, chosen: Click[]) => string;
  /** A place, for those who cannot see it. */
  placeName?: (place: string) => string;
  /** A few words on the face of each card. */
  cardHints?: Record<string, string>;
  /** What tells a move from another that takes the same clicks. Sooner ones are offered first. */
  ways?: Record<string, string>;
  legend?: JSX.Element;
  /** Where a piece comes from, if not from the first place of its path. */
  entry?: (to: Point) => Point;
  /** Where a captured piece goes. */
  sentTo?: (seat: number) => Point;
  /** What to click for a target, if more than its place. */
  area?: (target: Point) => Box;
  /** What stands by while a piece follows this path. */
  attendant?: (path: Path) => JSX.Element | null;
}

export interface Drawing {
  title: string;
  /** The titles and specs of its usual forms. */
  variants: [string, string][];
  /** As seen from the viewer's seat. */
  layout: (viewer: number, game: Game) => Layout;
  /** How to play, under the rules in force. */
  guide: (game: Game) => JSX.Element;
}

/** Which colour and shape a seat has. */
export function lookIn(layout: Layout | undefined, seat: number): number {
  return layout?.looks?.[seat] ?? seat;
}

/** The options in which a game differs from its usual form. */
export function optionsOf({ spec }: Game): Record<string, string | undefined> {
  const entries = spec.split(":")[1]?.split(",") ?? [];
  return Object.fromEntries(entries.map((entry) => entry.split("=") as [string, string]));
}

export function pieceId(seat: number, place: string): string {
  return `piece ${seat} ${place}`;
}

export function cardId(card: string): string {
  return `card ${card}`;
}

export function pieceClick(path: Path): Click {
  return { kind: "piece", id: pieceId(path.seat, path.places[0] ?? "") };
}

export function targetClick(path: Path, label = ""): Click {
  return { kind: "target", id: `target ${path.places.at(-1) ?? ""}`, path, label };
}

/** Reads `x,y`. */
export function coordinates(place: string): Point {
  const [x = 0, y = 0] = place.split(",").map(Number);
  return { x, y };
}

export function pointsOf(layout: Layout, path: Path): Point[] {
  return path.places.map((place) => layout.point(path.seat, place, 0));
}

export function translate({ x, y }: Point): string {
  return `translate(${x} ${y})`;
}
