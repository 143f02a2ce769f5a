// Asks Vannevar about each tool call. `vannevar install --agent opencode` writes this file, and `uninstall` removes it.
import { spawn } from "node:child_process"

const HOOK = ""
const PATIENCE_MS = 60_000
// Other prompts, such as the one for a folder outside the project, stay the user's.
const ANSWERED = ["bash", "edit"]

const judge = (call) =>
  new Promise((resolve) => {
    const fail = (cause) =>
      resolve({ reason: `Vannevar gave no answer (${cause}). Ask the user to run: vannevar doctor --agent opencode` })
    const hook = spawn("/bin/sh", ["-c", HOOK], { cwd: "/", stdio: ["pipe", "pipe", "ignore"] })
    const timer = setTimeout(() => {
      fail("it took too long")
      hook.kill()
    }, PATIENCE_MS)
    let output = ""
    hook.stdout.on("data", (piece) => (output += piece))
    hook.stdin.on("error", () => {}) // "close" follows
    hook.on("error", fail)
    hook.on("close", (status) => {
      clearTimeout(timer)
      try {
        resolve({ ...JSON.parse(output) })
      } catch {
        fail(`exit status ${status}`)
      }
    })
    hook.stdin.end(JSON.stringify(call))
  })

// OpenCode's wildcards. A closing " *" also matches nothing, and a leading "~" is widened to any folder.
const matches = (pattern, text) => {
  const escaped = pattern.replace(/^(~|\$HOME)/, "*").replace(/[.+^${}()|[\]\\]/g, "\\$&")
  const source = escaped.replaceAll("?", ".").replaceAll("*", ".*").replace(/ \.\*$/, "( .*)?")
  return new RegExp(`^${source}$`, "s").test(text)
}

// Whether the user has singled this call out, as with "git commit *": "ask". "*": "ask" singles nothing out.
const isSingledOut = (config, prompt) =>
  [config, ...Object.values(config.agent ?? {})]
    .flatMap((scope) => Object.entries(scope?.permission ?? {}))
    .filter(([permission, rules]) => matches(permission, prompt.permission) && typeof rules === "object")
    .flatMap(([, rules]) => Object.entries(rules))
    .filter(([pattern, action]) => action === "ask" && pattern !== "*")
    .some(([pattern]) => prompt.patterns.some((text) => matches(pattern, text)))

export const Vannevar = async ({ client, directory }) => {
  const running = new Map() // Vannevar's answer for each call that has not ended
  const agents = new Map() // for each session, such as "build" or "plan"
  let config

  return {
    config: async (loaded) => {
      config = loaded
    },
    "chat.message": async ({ sessionID }, { message }) => {
      agents.set(sessionID, message.agent)
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      const key = `${sessionID} ${callID}`
      const session = { session_id: sessionID, agent: agents.get(sessionID), cwd: directory }
      const answer = await judge({ ...session, tool_name: tool, tool_input: args })
      if (answer.decision !== "allow" && answer.decision !== "pass") {
        throw new Error(answer.reason ?? "Vannevar failed. Ask the user to run: vannevar doctor --agent opencode")
      }
      // A model may use an id twice, and then a prompt could be for either call.
      running.set(key, running.has(key) ? { decision: "pass" } : answer)
    },
    "tool.execute.after": async ({ sessionID, callID }, result) => {
      const notice = running.get(`${sessionID} ${callID}`)?.notice
      running.delete(`${sessionID} ${callID}`)
      if (notice && typeof result?.output === "string") result.output += `\n\n${notice}`
    },
    event: async ({ event: { type, properties: prompt } }) => {
      if (type !== "permission.asked" || !ANSWERED.includes(prompt.permission)) return
      const isApproved = running.get(`${prompt.sessionID} ${prompt.tool?.callID}`)?.decision === "allow"
      if (isApproved && config && !isSingledOut(config, prompt)) {
        const path = { id: prompt.sessionID, permissionID: prompt.id }
        await client.postSessionIdPermissionsPermissionId({ path, body: { response: "once" } })
      }
    },
  }
}
