/** Choosing a bundled table, or opening the user's own. */

import type { Feature } from "../../components/feature";
import { listenForFiles } from "./dialogRequest";
import { RequestedTableDialog, TableControls } from "./TableControls";
import "./tables.css";

export const tables: Feature = {
  start: listenForFiles,
  DataControls: TableControls,
  Dialogs: RequestedTableDialog,
};
