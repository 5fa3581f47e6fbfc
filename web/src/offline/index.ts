export { OfflineStatus } from "./OfflineStatus";
export { startOffline } from "./state";
