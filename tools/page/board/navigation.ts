// Reaching what can be clicked without a precise pointer: by a finger, or by the arrow keys.

import type { JSX, RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Point } from "./layout";
import { isUsingKeys } from "./presses";

type Choice = HTMLElement | SVGElement;

const choices = "[data-click]:is([role=button], :enabled)";
// What the move needs next, the most urgent first. Of the prompt's buttons, the first is the best.
const wanted = [".prompt [data-click]:first-of-type", ".target", ".piece.wanted", ".hand :enabled"];

function centreOf(element: Element): Point {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/** `cost` is of the offset from `from`. Nothing is too far only if that is infinite. */
function cheapest(
  within: Element,
  selector: string,
  from: Point,
  cost: (x: number, y: number) => number,
): Choice | undefined {
  let [best, least] = [undefined as Choice | undefined, Infinity];
  for (const element of within.querySelectorAll<Choice>(selector)) {
    const { x, y } = centreOf(element);
    const own = cost(x - from.x, y - from.y);
    if (own < least) [best, least] = [element, own];
  }
  return best;
}

/** A phone's cells are smaller than a finger, so a tap between them goes to the nearest one. */
function tapped(board: Element, finger: Point): Element | null | undefined {
  const reach = 26;
  const choiceAt = ({ x, y }: Point): Element | null | undefined =>
    document.elementFromPoint(x, y)?.closest(`${choices}, [data-offer]`);
  const nearest = cheapest(board, ".hole, .piece", finger, (x, y) =>
    Math.hypot(x, y) <= reach ? Math.hypot(x, y) : Infinity,
  );
  return choiceAt(finger) ?? (nearest && choiceAt(centreOf(nearest)));
}

/** Browsers move a tap to anything clickable nearby, so a board goes by where the finger was. */
export function useTaps(): JSX.IntrinsicElements["svg"] {
  const fingerRef = useRef<Point | undefined>(undefined);
  return {
    onPointerDown({ pointerType, clientX: x, clientY: y }) {
      fingerRef.current = pointerType === "touch" ? { x, y } : undefined;
    },
    onClickCapture(event) {
      const at = fingerRef.current;
      fingerRef.current = undefined;
      if (!at) return;
      event.stopPropagation();
      tapped(event.currentTarget, at)?.dispatchEvent(new MouseEvent("click"));
    },
  };
}

const directions: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

function nearestWanted(table: Element, from: Point): Choice | undefined {
  return wanted.map((selector) => cheapest(table, selector, from, Math.hypot)).find(Boolean);
}

/** The next choice that way. One that is straight ahead beats a nearer one off to the side. */
function nextTowards(table: Element, from: Point, way: Point): Choice | undefined {
  return cheapest(table, choices, from, (x, y) => {
    const ahead = x * way.x + y * way.y;
    return ahead > 1 ? ahead + 2 * Math.abs(x * way.y - y * way.x) : Infinity;
  });
}

/**
 * Arrow keys move among the table's choices. After each step of a move that was made by keyboard,
 * `step` changes and the focus goes to the nearest thing that is wanted next, or rests on the board.
 * It also goes to the board when what had it is gone, such as Start or a hint's move.
 */
export function useArrowKeys(table: RefObject<HTMLElement | null>, step: string): void {
  const cursor = useRef<Point | undefined>(undefined);
  useLayoutEffect(() => {
    const element = table.current;
    if (!element) return;
    const press = (event: KeyboardEvent): void => {
      if (!(event.target instanceof Element) || !element.querySelector(".board[tabindex]")) return;
      const isOnChoice = event.target.matches(choices);
      const from = isOnChoice ? centreOf(event.target) : (cursor.current ?? centreOf(event.target));
      cursor.current = event.key === "Tab" ? undefined : from;
      const way = directions[event.key];
      if (!way) return;
      event.preventDefault();
      (isOnChoice ? nextTowards(element, from, way) : nearestWanted(element, from))?.focus();
    };
    const release = (): void => {
      cursor.current = undefined;
    };
    element.addEventListener("keydown", press, true);
    addEventListener("pointerdown", release);
    return () => {
      element.removeEventListener("keydown", press, true);
      removeEventListener("pointerdown", release);
    };
  }, [table]);
  useLayoutEffect(() => {
    const element = table.current;
    const isLost = isUsingKeys() && document.activeElement === document.body;
    if (!element || !(cursor.current ?? isLost)) return;
    const next = cursor.current && nearestWanted(element, cursor.current);
    (next ?? element.querySelector<Choice>(".board[tabindex]"))?.focus({ preventScroll: true });
  }, [table, step]);
}
