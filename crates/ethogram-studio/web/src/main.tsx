import { createRoot } from "react-dom/client";
import { App } from "./shell/App";
import "./shell/theme.css";
import "./shell/shell.css";

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
