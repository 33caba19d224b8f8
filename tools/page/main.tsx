import "uplot/dist/uPlot.min.css";
import "./page.css";
import "./board/board.css";
import "./board/table.css";

import { type JSX, render } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Catalog, Folder } from "./answers";
import { isReport, useAnswer } from "./ask";
import { Animated, useAnimated } from "./board/motion";
import { guardPresses } from "./board/presses";
import { useFolders } from "./parts/folders";
import { Problem } from "./parts/panel";
import { link, useRoute, type View } from "./route";
import { Analyse } from "./views/analyse";
import { Play } from "./views/play";
import { ReplayView } from "./views/replay";
import { Runs } from "./views/runs";
import { Setup } from "./views/setup";
import { Studies } from "./views/studies";
import { Tournaments } from "./views/tournaments";

// A report has only the tabs for the kinds of folder in it.
const titles: [View, string, Folder["kind"]?][] = [
  ["play", "Play"],
  ["analyse", "Analyse"],
  ["studies", "Studies", "study"],
  ["runs", "Runs", "run"],
  ["tournaments", "Tournaments", "tournament"],
];

function Page({ catalog }: { catalog: Catalog }): JSX.Element {
  const route = useRoute();
  const folders = useFolders();
  const [animated, setAnimated] = useAnimated();
  const tabs = titles.filter(
    ([, , shows]) => !isReport || folders.value?.some(({ kind }) => kind === shows),
  );
  const view = route.view === "" ? tabs[0]?.[0] : route.view;

  // A tab leads back to where it was left, such as a game in play.
  const [left, setLeft] = useState<Record<string, string>>({});
  if (route.view !== "" && left[route.view] !== route.hash) {
    setLeft({ ...left, [route.view]: route.hash });
  }

  const { query } = route;
  const id = query.get("id");
  // A game and its set-up open at their top, wherever the button that led there was.
  useLayoutEffect(() => {
    if (view === "play") scrollTo(0, 0);
  }, [view, id]);
  const content = (): JSX.Element | null => {
    switch (view) {
      case "play":
        return id === null ? <Setup {...{ catalog, query }} /> : <Play key={id} id={id} />;
      case "analyse":
        return <Analyse catalog={catalog} query={query} />;
      case "replay":
        return <ReplayView {...{ folders, query }} />;
      case "runs":
        return <Runs folders={folders} query={query} />;
      case "tournaments":
        return <Tournaments folders={folders} query={query} />;
      case "studies":
        return <Studies folders={folders} query={query} />;
      case undefined:
        return null;
      default:
        return <Problem error="there is no such page" />;
    }
  };

  return (
    <Animated.Provider value={animated}>
      <header>
        <span class="brand">Outback</span>
        <nav>
          {tabs.map(([tab, title]) => (
            <a key={tab} href={left[tab] ?? link(tab)} aria-current={tab === view && "page"}>
              {title}
            </a>
          ))}
        </nav>
      </header>
      <main>{content()}</main>
      <footer>
        <label class="check">
          <input
            type="checkbox"
            checked={animated}
            onChange={() => {
              setAnimated(!animated);
            }}
          />
          Animate moves
        </label>
        <span>Outback {catalog.version}</span>
      </footer>
    </Animated.Provider>
  );
}

function App(): JSX.Element {
  const { value, error } = useAnswer<Catalog>({ path: "catalog" });
  return value ? <Page catalog={value} /> : <Problem error={error} />;
}

guardPresses();
const root = document.getElementById("app");
if (root) render(<App />, root);
