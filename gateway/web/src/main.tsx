import "@fontsource-variable/eb-garamond/wght.css";
import "@fontsource-variable/inter/wght.css";
import "./theme.css";
import "./controls.css";

import { render } from "preact";

import { App } from "./shell/App";

render(<App />, document.body);
