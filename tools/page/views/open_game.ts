// A game in play, kept in step with the server through lost answers and other tabs.

import { useCallback, useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { OpenGame } from "../answers";
import { type Answer, ask } from "../ask";
import type { Motion } from "../board/motion";

const watchMs = 1000;
const patienceMs = 10_000;
const unheard = "no answer came. If the board does not show what you did, do it again";

interface Shown {
  state: OpenGame;
  motion?: Motion;
  /** Why the last thing that was asked for in this state was not done. */
  refusal?: string;
  isBusy?: boolean;
}

/** Answers can overtake each other, so only a later state is taken. */
function follow(shown: Shown, state?: OpenGame): Shown {
  const before = shown.state;
  if (!state || state.changes <= before.changes) return shown;
  const move = state.moves.length === before.moves.length + 1 && state.moves.at(-1);
  return { state, motion: move ? { before: before.frame, move } : undefined };
}

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export interface Playing extends Shown {
  /** Why the server cannot be heard, while that lasts. */
  trouble?: string;
  /** The server no longer has the game. */
  isGone: boolean;
  /** True if it was done. */
  act: (action: "move" | "undo", body?: object) => Promise<boolean>;
  retry: () => void;
}

/** A bot thinks while the move before it is still being shown, for `showMs`. */
export function useOpenGame(opened: OpenGame, showMs: (motion?: Motion) => number): Playing {
  const [shown, setShown] = useState<Shown>({ state: opened });
  const [trouble, setTrouble] = useState<string>();
  const [isGone, setGone] = useState(false);
  const { id, changes, frame, seat } = shown.state;

  const hear = useCallback(
    ({ value, error, lost }: Answer<OpenGame>): void => {
      setTrouble(lost && error);
      setShown((now) =>
        value || now.state.changes !== changes
          ? follow(now, value)
          : { ...now, isBusy: false, refusal: lost ? undefined : error },
      );
    },
    [changes],
  );

  // On a bot's turn it asks for that move, and otherwise only whether anything has changed. Undoing
  // calls the bot's search off.
  const isBotsTurn = !frame.over && frame.turn !== seat;
  const asksBot = isBotsTurn && !shown.isBusy && shown.refusal === undefined;
  const waitMs = showMs(shown.motion);
  useLayoutEffect(() => {
    if (!asksBot) return;
    const controller = new AbortController();
    const askForMove = async (): Promise<void> => {
      const question = { path: `games/${id}/bot`, body: { changes } };
      const [answer] = await Promise.all([
        ask<OpenGame>(question, controller.signal),
        pause(waitMs),
      ]);
      if (controller.signal.aborted) return;
      hear(answer);
      if (answer.lost) await pause(watchMs).then(askForMove);
    };
    void askForMove();
    return () => {
      controller.abort();
    };
  }, [id, changes, asksBot, waitMs, hear]);

  const watchAfterMs = isBotsTurn ? waitMs + watchMs : watchMs;
  useEffect(() => {
    const controller = new AbortController();
    const watch = async (): Promise<void> => {
      await pause(watchAfterMs);
      const {
        value,
        error,
        gone = false,
      } = await ask<OpenGame>({ path: `games/${id}/state` }, controller.signal);
      if (controller.signal.aborted) return;
      setTrouble(error);
      setGone(gone);
      setShown((now) => follow(now, value));
      if (!gone) void watch();
    };
    void watch();
    return () => {
      controller.abort();
    };
  }, [id, changes, watchAfterMs]);

  return {
    ...shown,
    trouble,
    isGone,
    async act(action, body = {}) {
      setShown((now) => ({ ...now, isBusy: true }));
      // A bot may move just as an undo is sent, and the undo is still meant.
      const seen = action === "undo" && isBotsTurn ? {} : { changes };
      const question = { path: `games/${id}/${action}`, body: { ...body, ...seen } };
      const answer = await ask<OpenGame>(question, AbortSignal.timeout(patienceMs));
      hear(answer.lost ? { error: unheard } : answer);
      return answer.value !== undefined;
    },
    retry() {
      setShown((now) => ({ ...now, refusal: undefined }));
    },
  };
}
