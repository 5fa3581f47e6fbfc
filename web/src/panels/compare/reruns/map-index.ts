/** The index of the latest map at or before `round`. `mapRounds` ascends from 0. */
export function findMapIndex(mapRounds: number[], round: number, maxRoundCount: number): number {
  // No model changes after `maxRoundCount`, so the last map applies from there on.
  if (round >= maxRoundCount) return mapRounds.length - 1;
  return mapRounds.filter((mapRound) => mapRound <= round).length - 1;
}
