import assert from "node:assert/strict";
import OpenAI from "openai";

const client = new OpenAI({ baseURL: "http://127.0.0.1:8000/v1", apiKey: "unused" });
const ask = { model: "moot", messages: [{ role: "user", content: [{ type: "text", text: "Hello" }] }] };

const streamed = client.chat.completions.stream({ ...ask, stream_options: { include_usage: true } });
const completion = await streamed.finalChatCompletion();
assert.equal(completion.choices[0].message.content, "A scripted answer.");
assert.equal(completion.usage.total_tokens, 13);

const parameters = { type: "object", properties: { city: { type: "string" } } };
const weather = { name: "weather", description: "Weather", parameters, parse: JSON.parse };
const tools = [{ type: "function", function: { ...weather, function: ({ city }) => `Cold in ${city}` } }];
for (const stream of [false, true]) {
  assert.equal(await client.chat.completions.runTools({ ...ask, tools, stream }).finalContent(), "Cold in Oslo");
}

const first = await client.responses.create({ model: "moot", input: "Hello" });
const next = client.responses.stream({ model: "moot", input: "Hello", previous_response_id: first.id });
assert.equal(first.output_text, "A scripted answer.");
assert.equal((await next.finalResponse()).output[0].content[0].text, "A scripted answer.");

await assert.rejects(client.chat.completions.create({ ...ask, n: 2 }), OpenAI.BadRequestError);
console.log("done");
