/** The URL for some settings, and warnings about what it cannot share. */

import { formatLink } from "../../state/link";
import { settings } from "../../state/settings";
import { usesOwnTable } from "../../state/settingsFilters";
import type { PartialSettings } from "../../utils/schema";

/** Without the query string, where a course platform may have put a student's details. */
export const buildShareUrl = (linkSettings: PartialSettings): string =>
  location.origin + location.pathname + formatLink(linkSettings);

const LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"];

export function AddressNotes() {
  return (
    <>
      {usesOwnTable(settings.value) && (
        <p class="error-message">
          Your table never goes into a link, so others will not see it. To pass it on, save the
          experiment and send the file.
        </p>
      )}
      {LOOPBACK_HOSTS.includes(location.hostname) && (
        <p class="help">
          This address works only on this computer. For a class, share from a published lab.
        </p>
      )}
    </>
  );
}
