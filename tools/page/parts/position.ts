import { useState } from "preact/hooks";
import type { Position } from "../answers";
import { useAnswer } from "../ask";

interface Reached {
  /** The last position that could be read, which stays on the board after a wrong one. */
  shown?: Position;
  /** The same, only if it is the one that is asked for. */
  current?: Position;
  error?: string;
}

export function usePosition(asked: { game: string; position: string; moves?: string[] }): Reached {
  const { value, error, stale } = useAnswer<Position>({ path: "position", body: asked });
  const [kept, setKept] = useState(value);
  if (value && value !== kept) setKept(value);
  return { shown: value ?? kept, current: stale ? undefined : value, error };
}
