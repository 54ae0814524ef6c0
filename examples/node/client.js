// Calls apikin from Node.js, with nothing but protos/. Usage: node client.js [HOST:PORT]
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import protoLoader from "@grpc/proto-loader";

const proto = new URL("../../protos/apikin/v1/recommender.proto", import.meta.url);
const definition = protoLoader.loadSync(fileURLToPath(proto), { enums: String, defaults: true });
const { Recommender } = grpc.loadPackageDefinition(definition).apikin.v1;

const address = process.argv[2] ?? "127.0.0.1:50051";
const client = new Recommender(address, grpc.credentials.createInsecure(), {
  // By default a name is looked up at most every 30 s, which outlasts a rolling update.
  "grpc.dns_min_time_between_resolutions_ms": 1000,
});
const ids = (results) => results.map((result) => result.id).join(", ");

try {
  // One query, one reply.
  const recommend = promisify(client.recommend).bind(client);
  const reply = await recommend({ text: "refund a card payment", limit: 3 });
  console.log(`Recommend: ${ids(reply.results)}`);

  // One query, and its whole ranking in pages.
  let count = 0;
  for await (const page of client.streamRanking({ text: "refund a card payment" })) {
    count += page.results.length;
  }
  console.log(`StreamRanking: ${count} results`);

  // A stream of queries. A bad one gets its own error, and the stream goes on.
  const many = client.recommendMany();
  many.write({ ids: ["no-such-service"] });
  many.write({ text: "weather forecast", limit: 2 });
  many.end();
  for await (const { response, error } of many) {
    console.log(`RecommendMany: ${error ? grpc.status[error.code] : ids(response.results)}`);
  }

  // The catalogue's strongest group of near-duplicates of each kind.
  for await (const { kind, operation, matches } of client.findOverlaps({ limit: 1 })) {
    console.log(`FindOverlaps: ${kind} ${ids([operation, ...matches])}`);
  }
} catch (error) {
  console.error(`${address}: ${error.message}`);
  process.exitCode = 1;
} finally {
  client.close();
}
