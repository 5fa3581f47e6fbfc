/** The list of lessons, or one chapter of the guide, under a selector of all of them. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../../components/common/IconButton";
import { lazy } from "../../components/common/lazy";
import { SCHEMA, type Settings } from "../../generated/schema";
import { closeCard } from "../../state/ownWork";
import { setting, updateSettings } from "../../state/settings";
import { getOptionLabel } from "../../utils/schema";
import { BackToOwnWork } from "./Card";
import { CHAPTERS } from "./guide/chapters";
import { LessonList } from "./lessons/LessonList";

const PAGES = SCHEMA.guide.options.filter(({ value }) => value !== "closed");

/** The pages that are not chapters of the guide. */
const TOOL_PAGES = {
  lessons: LessonList,
  unit: lazy(() => import("./unit/UnitPage").then((m) => m.UnitPage)),
  author: lazy(() => import("./author/AuthorPage").then((m) => m.AuthorPage)),
  gradebook: lazy(() => import("./gradebook/GradebookPage").then((m) => m.GradebookPage)),
};
const PAGE_COMPONENTS = { ...CHAPTERS, ...TOOL_PAGES };
const CHAPTER_PAGES = PAGES.filter(({ value }) => value in CHAPTERS);

const openPage = (page: string) => updateSettings({ guide: page as Settings["guide"] });

export function GuidePage({ page }: { page: Exclude<Settings["guide"], "closed"> }) {
  const Page = PAGE_COMPONENTS[page];
  const nextPage =
    CHAPTER_PAGES[CHAPTER_PAGES.findIndex(({ value }) => value === page) + 1] ?? PAGES[0];

  // A link to another page is removed with its page, which would leave the focus on <body>.
  const article = useRef<HTMLElement>(null);
  const shouldFocus = useRef(false);
  useLayoutEffect(() => {
    if (shouldFocus.current) article.current?.focus({ preventScroll: true });
    shouldFocus.current = false;
  }, [page]);

  return (
    <>
      <nav class="learn-nav" aria-label="Lessons and guide">
        <select
          aria-label="Page"
          value={page}
          onChange={({ currentTarget }) => {
            shouldFocus.current = false;
            openPage(currentTarget.value);
          }}
        >
          {PAGES.map(({ value, label }, index) => (
            <option key={value} value={value}>
              {value in CHAPTERS ? `Guide ${index}: ${label}` : label}
            </option>
          ))}
        </select>
        {setting.lesson.value ? (
          <button type="button" class="link" onClick={() => updateSettings({ guide: undefined })}>
            Back to the lesson
          </button>
        ) : (
          <IconButton icon="close" label="Close Learn" onClick={closeCard} />
        )}
        <BackToOwnWork />
      </nav>
      <article
        key={page}
        ref={article}
        class="learn-page"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and must do so by keyboard
        tabIndex={0}
        aria-label={getOptionLabel("guide", page)}
        onClickCapture={() => {
          shouldFocus.current = true;
        }}
      >
        <h2>{getOptionLabel("guide", page)}</h2>
        <Page />
        {page in CHAPTERS && (
          <button type="button" class="link guide-next" onClick={() => openPage(nextPage.value)}>
            Next: {nextPage.label}
          </button>
        )}
      </article>
    </>
  );
}
