/** Where the reruns disagree, in the map's place. */

import "./reruns.css";
import { Canvas } from "../../../components/common/Canvas";
import { useExportSource } from "../../../components/common/export-source";
import { SegmentedControl } from "../../../components/common/SegmentedControl";
import { MapStage } from "../../../components/map/MapStage";
import { formatNumber, formatPercent } from "../../../utils/format";
import { buildDisagreementMap, hasSpread, mappedConfigurationNumber } from "./charts";
import { drawDisagreement } from "./draw";
import { getRerunExport } from "./rerun-export";
import { areResultsStale, rerunResults } from "./reruns";

export function RerunsStage() {
  useExportSource(getRerunExport);
  if (!rerunResults.value || !hasSpread(rerunResults.value.report)) return <MapStage />;
  const { report, configurations } = rerunResults.value;
  const { configuration, title, stage, picture } = buildDisagreementMap(rerunResults.value);
  const { values } = picture;
  const finding = configuration.run.header.classes.length
    ? `They are not unanimous on ${formatPercent(values.filter(Boolean).length / values.length, 0)} of the map.`
    : `Their standard deviation reaches ${formatNumber(Math.max(...values))}.`;
  return (
    <>
      <div class="stage-header">
        <h2>
          {title} <span class="muted">at {stage}</span>
        </h2>
      </div>
      {configurations.length > 1 && (
        <SegmentedControl
          label="Set-up on the map"
          options={configurations.map((s) => ({
            value: String(s.number),
            label: `${s.number} ${s.name}`,
          }))}
          value={String(configuration.number)}
          onChange={(number) => {
            mappedConfigurationNumber.value = Number(number);
          }}
        />
      )}
      <div class={areResultsStale.value ? "map-box reruns-stale" : "map-box"}>
        <Canvas
          label={`${title}: ${configuration.name} at ${stage}. ${finding}`}
          draw={(surface) => drawDisagreement(surface, report.gridShape, picture)}
        />
      </div>
    </>
  );
}
