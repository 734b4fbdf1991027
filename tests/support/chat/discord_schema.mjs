// Reads [method, path, body] triples as JSON on stdin, and prints a JSON list of their problems.
import { readFileSync } from "node:fs";
import { pathsList } from "discord-api-spec";
import * as spec from "discord-api-spec/zod";
import * as z from "zod/mini";

z.config(z.locales.en());

const CALLBACKS = {
  4: spec.CreateMessageInteractionCallbackRequestSchema,
  5: spec.CreateMessageInteractionCallbackRequestSchema,
  6: spec.UpdateMessageInteractionCallbackRequestSchema,
  7: spec.UpdateMessageInteractionCallbackRequestSchema,
  9: spec.ModalInteractionCallbackRequestSchema,
};

// The package links operations to schemas only in its types. Where it gives a union, one member
// is named here, since another with only optional fields would let any body through.
const BODIES = {
  "POST /users/@me/channels": () => spec.CreatePrivateChannelRequestSchema,
  "PATCH /channels/{channel_id}": () => spec.UpdateGuildChannelRequestPartialSchema,
  "POST /channels/{channel_id}/messages": () => spec.MessageCreateRequestSchema,
  "PATCH /channels/{channel_id}/messages/{message_id}": () => spec.MessageEditRequestPartialSchema,
  "PUT /applications/{application_id}/guilds/{guild_id}/commands": () =>
    z.array(spec.ApplicationCommandUpdateRequestSchema),
  "POST /interactions/{interaction_id}/{interaction_token}/callback": (body) =>
    CALLBACKS[body?.type],
  "POST /webhooks/{webhook_id}/{webhook_token}": () => spec.IncomingWebhookRequestPartialSchema,
  "PATCH /webhooks/{webhook_id}/{webhook_token}/messages/@original": () =>
    spec.IncomingWebhookUpdateRequestPartialSchema,
};

function fits(template, path) {
  const pattern = template.replace(/\{\w+_id\}/g, "\\d+").replace(/\{\w+\}/g, "[^/]+");
  return new RegExp(`^${pattern}$`).test(path);
}

function problems(method, path, body) {
  const template = pathsList[method.toLowerCase()]?.find((each) => fits(each, path));
  if (!template) return ["not in the spec"];
  const schema = BODIES[`${method} ${template}`]?.(body);
  if (!schema) return body === null ? [] : ["no schema is known for its body"];
  const issues = schema.safeParse(body).error?.issues ?? [];
  return issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`);
}

const found = JSON.parse(readFileSync(0, "utf8")).flatMap(([method, path, body]) =>
  problems(method, path, body).map((problem) => `${method} ${path}: ${problem}`),
);
console.log(JSON.stringify(found));
