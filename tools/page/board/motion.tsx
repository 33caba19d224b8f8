// A move as it happens: its pieces leave the position before it, one after the other.

import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Frame, Move, Path } from "../answers";
import { type Layout, type Point, pointsOf } from "./layout";

export const Animated = createContext(true);

const animatedKey = "outback-animated";

/** A browser that blocks cookies throws at the mere mention of its storage. */
function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

/** Whether to animate moves. The choice is kept, where the browser allows that. */
export function useAnimated(): [boolean, (animated: boolean) => void] {
  const [animated, setAnimated] = useState(() => {
    const kept = storage()?.getItem(animatedKey);
    return kept ? kept === "true" : !matchMedia("(prefers-reduced-motion)").matches;
  });
  const choose = (chosen: boolean): void => {
    setAnimated(chosen);
    storage()?.setItem(animatedKey, String(chosen));
  };
  return [animated, choose];
}

export interface Motion {
  before: Frame;
  move: Move;
}

function trackOf(layout: Layout, path: Path): Point[] {
  const points = pointsOf(layout, path);
  return layout.entry && points[0] ? [layout.entry(points[0]), ...points] : points;
}

export function travelMs(layout: Layout, paths: Path[]): number {
  const shortest = 300;
  return paths
    .map((path) => trackOf(layout, path).length - 1)
    .reduce((ms, steps) => ms + (steps > 0 ? Math.max(shortest, steps * layout.stepMs) : 0), 0);
}

/** The motion while it lasts. */
export function useMotion(layout: Layout | undefined, motion?: Motion): Motion | undefined {
  const animated = useContext(Animated);
  const [landed, setLanded] = useState<Motion>();
  const ms = animated && layout && motion ? travelMs(layout, motion.move.paths) : 0;
  useEffect(() => {
    const timer = setTimeout(setLanded, ms, motion);
    return () => {
      clearTimeout(timer);
    };
  }, [motion, ms]);
  return ms > 0 && motion !== landed ? motion : undefined;
}

function keyframes(track: Point[], leaps: boolean): Keyframe[] {
  const at = (x: number, y: number, scale: number, easing: string): Keyframe => ({
    transform: `translate(${x}px, ${y}px) scale(${scale})`,
    easing,
  });
  return track.flatMap(({ x, y }, i) => {
    const to = track[i + 1];
    if (!leaps || !to) return [at(x, y, 1, "linear")];
    return [at(x, y, 1, "ease-in"), at((x + to.x) / 2, (y + to.y) / 2, 1.45, "ease-out")];
  });
}

/** Carries its children along the move's `nth` path. It is made anew for each move. */
export function Mover(props: {
  layout: Layout;
  paths: Path[];
  nth: number;
  children: ComponentChildren;
}): JSX.Element {
  const element = useRef<SVGGElement>(null);
  const [{ layout, paths, nth }] = useState(props);
  useLayoutEffect(() => {
    const path = paths[nth];
    if (!path) return;
    element.current?.animate(keyframes(trackOf(layout, path), layout.leaps ?? false), {
      delay: travelMs(layout, paths.slice(0, nth)),
      duration: travelMs(layout, [path]),
      fill: "both",
    });
  }, [layout, paths, nth]);
  return (
    <g ref={element} class="mover">
      {props.children}
    </g>
  );
}
