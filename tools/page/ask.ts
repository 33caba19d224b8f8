// Questions for the server, or in a report for the answers that it holds.

import { useEffect, useState } from "preact/hooks";

const snapshot = JSON.parse(document.getElementById("snapshot")?.textContent ?? "null") as Record<
  string,
  unknown
> | null;

export const isReport = snapshot !== null;

/** How often to look at what may still be growing. */
export const pollMs = isReport ? undefined : 2000;

const retryMs = 1000;

/** A question with a body is posted. */
export interface Question {
  path: string;
  body?: object;
}

export interface Answer<T> {
  value?: T;
  error?: string;
  /** No answer came, so asking again may help. */
  lost?: true;
  /** What was asked about is not there. */
  gone?: boolean;
}

export async function ask<T>({ path, body }: Question, signal?: AbortSignal): Promise<Answer<T>> {
  if (snapshot) {
    return path in snapshot
      ? { value: snapshot[path] as T }
      : { error: "this report does not hold that" };
  }
  try {
    const response = await fetch(`/api/${path}`, {
      signal,
      ...(body && {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(body),
      }),
    });
    const answer: unknown = await response.json();
    if (response.ok) return { value: answer as T };
    return { ...(answer as { error: string }), gone: response.status === 404 };
  } catch {
    return { error: "the server does not answer: is 'outback serve' still running?", lost: true };
  }
}

/**
 * Asks again whenever the questions change, which stops any search for the old ones. Until then the
 * old answers stay, marked `stale`. Answers that have not changed keep their identity, and
 * one that is lost is asked for again.
 */
export function useAnswers<T>(
  questions: Question[],
  everyMs?: number,
): { answers: Answer<T>[]; stale: boolean } {
  const key = JSON.stringify(questions);
  const [held, setHeld] = useState<{ key: string; answers: Answer<T>[] }>({ key: "", answers: [] });
  useEffect(() => {
    const controller = new AbortController();
    let timer: number | undefined;
    let last = "";
    const refresh = async (): Promise<void> => {
      const asked = JSON.parse(key) as Question[];
      const answers = await Promise.all(asked.map((each) => ask<T>(each, controller.signal)));
      if (controller.signal.aborted) return;
      const text = JSON.stringify(answers);
      if (text !== last) setHeld({ key, answers });
      last = text;
      const waitMs = answers.some(({ lost }) => lost) ? retryMs : everyMs;
      if (waitMs) timer = window.setTimeout(() => void refresh(), waitMs);
    };
    void refresh();
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, [key, everyMs]);
  return { answers: held.answers, stale: held.key !== key };
}

export function useAnswer<T>(
  question: Question | null,
  everyMs?: number,
): Answer<T> & { stale: boolean } {
  const { answers, stale } = useAnswers<T>(question ? [question] : [], everyMs);
  return { ...answers[0], stale };
}
