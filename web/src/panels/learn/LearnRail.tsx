/** The rail's Learn tab: the open guide page, else the open lesson, else the offer to return. */

import "./rail.css";
import { lazy } from "../../components/common/lazy";
import { canReturnToOwnWork } from "../../state/ownWork";
import { setting } from "../../state/settings";
import { LessonCard } from "./lessons/LessonCard";
import { ReturnCard } from "./ReturnCard";

const GuidePage = lazy(() => import("./GuidePage").then((m) => m.GuidePage));

export function LearnRail() {
  const [page, lessonName] = [setting.guide.value, setting.lesson.value];
  const isGuideOpen = page !== "closed";
  return (
    <div class="learn">
      {isGuideOpen && <GuidePage page={page} />}
      {/* The lesson stays mounted under a guide page, which keeps the student's prediction. */}
      {lessonName && (
        <div class="learn" hidden={isGuideOpen}>
          <LessonCard />
        </div>
      )}
      {!isGuideOpen && !lessonName && canReturnToOwnWork.value && <ReturnCard />}
    </div>
  );
}
