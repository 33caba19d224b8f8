// What is shown follows from the address after its #, so that everything has a link.

import { useLayoutEffect, useState } from "preact/hooks";

export type View = "play" | "analyse" | "replay" | "runs" | "tournaments" | "studies";

export type Query = Record<string, string | number | string[] | null | undefined>;

function queryText(query: Query): string {
  const pairs = Object.entries(query).flatMap(([key, value]) =>
    [value ?? []].flat().map((each) => [key, String(each)]),
  );
  return pairs.length > 0 ? `?${new URLSearchParams(pairs).toString()}` : "";
}

export function link(view: View, query: Query = {}): string {
  return `#/${view}${queryText(query)}`;
}

export function go(view: View, query: Query = {}): void {
  location.hash = link(view, query);
}

function split(hash: string): { view: string; query: URLSearchParams } {
  const [view = "", ...query] = hash.slice(2).split("?");
  return { view, query: new URLSearchParams(query.join("?")) };
}

/** The address's query as it is this moment, which a render may not have caught up with. */
export function queryNow(): URLSearchParams {
  return split(location.hash).query;
}

/** An address with these keys changed. Null takes one out. */
export function linkWith(changes: Query, hash = location.hash): string {
  const { view, query } = split(hash);
  const kept = Object.fromEntries([...query.keys()].map((key) => [key, query.getAll(key)]));
  return `#/${view}${queryText({ ...kept, ...changes })}`;
}

/** Changes some keys of the address, as a step that Back will undo. */
export function change(changes: Query): void {
  location.hash = linkWith(changes);
}

/** The same, as a step that Back will skip. */
export function amend(changes: Query): void {
  history.replaceState(null, "", linkWith(changes));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** A whole number from 0 up, or else 0. */
export function countIn(query: URLSearchParams, key: string): number {
  const count = Math.trunc(Number(query.get(key)));
  return Number.isFinite(count) ? Math.max(count, 0) : 0;
}

export function useRoute(): { view: string; query: URLSearchParams; hash: string } {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    const follow = (): void => {
      setHash(location.hash);
    };
    addEventListener("hashchange", follow);
    follow();
    return () => {
      removeEventListener("hashchange", follow);
    };
  }, []);
  return { ...split(hash), hash };
}
