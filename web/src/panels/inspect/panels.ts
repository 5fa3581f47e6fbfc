import "./common/steps.css";

export { LedgerPanel } from "./ledger/LedgerPanel";
export { Worksheet } from "./ledger/Worksheet";
export { PointPanel } from "./point/PointPanel";
export { TreePanel } from "./tree/TreePanel";
