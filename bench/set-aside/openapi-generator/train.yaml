openapi: 3.0.3
info: {title: Notes, version: "1.0"}
paths:
  /notes:
    get:
      operationId: listNotes
      parameters: [{name: tag, in: query, schema: {type: string}}]
      responses:
        "200": {description: The notes, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Note"}}}}}
    post:
      operationId: addNote
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}}
      responses: {"201": {description: Added}}
components:
  schemas:
    Note:
      type: object
      required: [text]
      properties:
        text: {type: string, maxLength: 500}
        written: {type: string, format: date-time}
        colour: {type: string, enum: [red, green]}
