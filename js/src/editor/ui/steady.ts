import { Component, type ComponentChildren } from "preact";

/** Draws its child again only when `is` changes. A long pair has hundreds of parts, and an edit alters few. */
export class Steady extends Component<{ is: string; children: () => ComponentChildren }> {
  override shouldComponentUpdate(next: { is: string }): boolean {
    return next.is !== this.props.is;
  }

  override render(): ComponentChildren {
    return this.props.children();
  }
}
