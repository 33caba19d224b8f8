// Narrows the legal moves click by click, until one is left.

import { useState } from "preact/hooks";
import type { Gesture, Piece } from "../answers";
import { type Click, type Layout, pieceId } from "./layout";

interface Route {
  gesture: Gesture;
  clicks: Click[];
}

export interface Picker {
  chosen: Click[];
  /** What would carry on from there. */
  next: Click[];
  /** The moves that are left when the clicks cannot tell them apart. */
  rivals: Gesture[];
  /** The pieces that are sure to be captured after this next click. */
  victims: (id: string) => Piece[];
  /** Those of every target on offer, and of the clicks so far. */
  threatened: Piece[];
  holds: (id: string) => boolean;
  /** Also true of another card or piece than the one chosen, which starts again from there. */
  allows: (id: string) => boolean;
  click: (id: string) => void;
  /** Absent when there is no choice to take back. */
  clear?: () => void;
}

function unique<T>(items: T[], key: (item: T) => string): T[] {
  const byKey = new Map<string, T>();
  for (const item of items) if (!byKey.has(key(item))) byKey.set(key(item), item);
  return [...byKey.values()];
}

function idOf({ seat, place }: Piece): string {
  return pieceId(seat, place);
}

function through(routes: Route[], ids: string[]): Route[] {
  return routes.filter(({ clicks }) => ids.every((id, i) => clicks[i]?.id === id));
}

/** One may not be there yet: half of a split 7 can land on where the other half goes. */
function victimsOfAll(routes: Route[]): Piece[] {
  const [first = [], ...rest] = routes.map(({ gesture }) => gesture.captured ?? []);
  return first.filter((piece) => rest.every((other) => other.map(idOf).includes(idOf(piece))));
}

function isUnasked(click: Click): boolean {
  return "unasked" in click;
}

function after(
  routes: Route[],
  chosen: Click[],
): { next: Click[]; possible: Click[]; complete: Gesture[] } {
  const open = through(
    routes,
    chosen.map(({ id }) => id),
  );
  const ended = open.filter(({ clicks }) => clicks.length === chosen.length);
  const possible = unique(
    open.flatMap(({ clicks }) => clicks[chosen.length] ?? []),
    ({ id }) => id,
  );
  return {
    next: possible.filter((click) => !isUnasked(click)),
    possible,
    complete: unique(
      ended.map(({ gesture }) => gesture),
      ({ spelling }) => spelling,
    ),
  };
}

function selects({ kind }: Click): boolean {
  return kind === "card" || kind === "piece";
}

/** Chooses the only card or piece, but leaves a move's last click to the person. */
function advance(routes: Route[], chosen: Click[]): Click[] {
  const [only, other] = after(routes, chosen).next;
  if (!only || other || !selects(only)) return chosen;
  const further = [...chosen, only];
  return after(routes, further).complete.length > 0 ? chosen : advance(routes, further);
}

export function usePicker(
  layout: Layout | undefined,
  gestures: Gesture[],
  play: (move: string) => void,
): Picker {
  const [made, setMade] = useState<{ among: Gesture[]; clicks: Click[] }>();
  const routes = gestures.flatMap((gesture) =>
    (layout?.routes(gesture) ?? [[]]).map((clicks) => ({ gesture, clicks })),
  );
  const chosen = advance(routes, made?.among === gestures ? made.clicks : []);
  const { next, possible, complete } = after(routes, chosen);

  const chosenIds = chosen.map(({ id }) => id);
  const targets = next.filter(({ kind }) => kind === "target");
  const wayRank = ({ paths }: Gesture): number =>
    Object.keys(layout?.ways ?? {}).indexOf(paths[0]?.mark ?? "");

  const outcomes = new Map<string, Click[]>();
  chosen.forEach((held, depth) => {
    const before = chosen.slice(0, depth);
    for (const click of after(routes, before).possible.filter(selects)) {
      // A piece that was picked up first leaves only the cards that can move it.
      if (isUnasked(held) && !isUnasked(click)) continue;
      outcomes.set(click.id, click.id === held.id ? before : [...before, click]);
    }
  });
  for (const click of possible) outcomes.set(click.id, [...chosen, click]);

  return {
    chosen,
    next,
    rivals: complete.toSorted((a, b) => wayRank(a) - wayRank(b)),
    victims: (id) => victimsOfAll(through(routes, [...chosenIds, id])),
    threatened: unique(
      (chosen.length === 0
        ? []
        : [chosenIds, ...targets.map(({ id }) => [...chosenIds, id])]
      ).flatMap((ids) => victimsOfAll(through(routes, ids))),
      idOf,
    ),
    holds: (id) => chosen.some((click) => click.id === id),
    allows: (id) => outcomes.has(id),
    click(id) {
      const clicks = outcomes.get(id);
      if (!clicks) return;
      const [move, rival] = after(routes, clicks).complete;
      if (move && !rival) play(move.move);
      setMade(move && !rival ? undefined : { among: gestures, clicks });
    },
    clear:
      chosen.length > advance(routes, []).length
        ? () => {
            setMade(undefined);
          }
        : undefined,
  };
}
