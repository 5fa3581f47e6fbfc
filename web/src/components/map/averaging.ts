/** Says how the map treats the features that are not on its axes. */

import type { RunHeader } from "../../rpc/snapshots";
import { formatCount } from "../../utils/format";

export const describeAveraging = ({ averaging }: RunHeader): string | false =>
  averaging !== null &&
  `Partial dependence: ${averaging.quantity} averaged over ${formatCount(averaging.rowCount)} rows`;
