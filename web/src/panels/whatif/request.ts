import { round } from "../../state/lab";
import { setting } from "../../state/settings";

/** The request fields that select the edited row, and the round on screen. */
export const getEditedRowArgs = () => ({
  point: setting.point.value,
  edits: setting.whatif.value,
  round: round.value,
});
