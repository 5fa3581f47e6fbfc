import { useState } from "preact/hooks";
import { lazy } from "../../components/common/lazy";
import type { Feature } from "../../components/feature";

const ShareDialog = lazy(() => import("./ShareDialog").then((m) => m.ShareDialog));

function ShareButton() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="borderless" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        Share
      </button>
      {open && <ShareDialog onClose={() => setOpen(false)} />}
    </>
  );
}

export const share: Feature = {
  Actions: ShareButton,
};
