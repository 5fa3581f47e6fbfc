/** Offers to return to the user's own work after a lesson or an example is closed. */

import { declineReturn } from "../../state/ownWork";
import { BackToOwnWork, Card } from "./Card";

export const ReturnCard = () => (
  <Card title="Your earlier work is kept" onClose={declineReturn}>
    <div class="lesson-body">
      <div class="row lesson-actions">
        <BackToOwnWork />
        <button type="button" onClick={declineReturn}>
          Carry on from here
        </button>
      </div>
    </div>
  </Card>
);
