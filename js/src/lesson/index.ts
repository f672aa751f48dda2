import type { AnyWidget } from "@anywidget/types";
import { keepKeys } from "../shared/keys";
import { Course } from "./course";
import { mountLesson } from "./mount";

const widget: AnyWidget = () => {
  let course: Course;
  return {
    initialize({ model }) {
      course = new Course(model);
      return () => course.close();
    },
    render: ({ el, model, signal }) => {
      keepKeys(el, signal);
      return mountLesson(el, model, course);
    },
  };
};

export default widget;
