import type { ComponentChildren, JSX } from "preact";
import { sentence } from "../format";

export function Problem(props: { error?: string; children?: ComponentChildren }): JSX.Element {
  if (props.error === undefined) return <></>;
  return (
    <p class="problem" role="alert">
      {sentence(props.error)} {props.children}
    </p>
  );
}

export function Panel(props: { title?: string; children: ComponentChildren }): JSX.Element {
  return (
    <section class="panel" aria-label={props.title}>
      {props.title && <h2>{props.title}</h2>}
      {props.children}
    </section>
  );
}
