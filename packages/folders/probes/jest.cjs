const { inFolder, record } = require("./report.cjs");

module.exports = class Reporter {
  onTestResult(_, { testFilePath, testResults, testExecError }) {
    const file = inFolder(testFilePath);
    if (testExecError) record({ file, name: "", status: "failed" });
    for (const { ancestorTitles, title, status } of testResults) {
      const name = [...ancestorTitles, title].join(" > ");
      record({ file, name, status: status === "passed" || status === "failed" ? status : "skipped" });
    }
  }

  onRunComplete() {
    record({ end: true });
  }
};
