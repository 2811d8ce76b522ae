import { Card, List, Loaded, html } from "../kit.js";
import { Setting, SettingsForm } from "../settings_kit.js";

const story = ({ source, headline }) => html`<li><span>${headline} <span class="faint">${source}</span></span></li>`;

const Headlines = () => html`
  <${Card} title="News"><${Loaded} route="news">${(stories) => html`
    <${List} items=${stories.map(story)} ifNone="There are no headlines. You can add feeds under Settings." />`}<//><//>`;

const Feeds = () => html`
  <${SettingsForm} title="News feeds">${(all) => html`
    <${Setting} all=${all} name="NEWS_FEEDS" label="Addresses of feeds" placeholder="https://feeds.bbci.co.uk/news/rss.xml" hint="Give RSS or Atom feeds, with commas between them. The robot fetches them from the internet." />`}<//>`;

export default [{ view: "Today", order: 20, Section: Headlines }, { view: "Settings", order: 52, Section: Feeds }];
