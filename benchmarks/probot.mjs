// The same job on Probot: try each regex on a new post, then reply and label.
import { readFileSync } from "node:fs";
import { Probot, ProbotOctokit, Server } from "probot";

const env = process.env;
const rules = JSON.parse(readFileSync("rules.yaml", "utf8")).rules.map((rule) => ({
  pattern: new RegExp(rule.when.regex, "im"),
  ...rule.then,
}));

const server = new Server({
  host: "127.0.0.1",
  port: Number(env.PORT),
  webhookPath: "/webhook",
  Probot: Probot.defaults({
    appId: Number(env.GITHUB_APP_ID),
    privateKey: env.GITHUB_PRIVATE_KEY,
    secret: env.GITHUB_WEBHOOK_SECRET,
    baseUrl: env.GITHUB_API_URL,
    logLevel: "warn",
    // Probot passes throttle options of its own to each client, so they are overridden last.
    Octokit: class extends ProbotOctokit {
      constructor(options) {
        super({ ...options, baseUrl: env.GITHUB_API_URL, throttle: { enabled: false } });
      }
    },
  }),
});

await server.load((app) => {
  app.on(["issue_comment.created", "issues.opened"], async (context) => {
    const post = context.payload.comment ?? context.payload.issue;
    const fired = rules.filter((rule) => rule.pattern.test(post.body));
    if (context.isBot || fired.length === 0) return;
    const body = fired.map((rule) => rule.reply).join("\n\n");
    await context.octokit.rest.issues.createComment(context.issue({ body }));
    await context.octokit.rest.issues.addLabels(context.issue({ labels: fired.map((rule) => rule.label) }));
  });
});
await server.start();
