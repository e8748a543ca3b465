openapi: 3.0.3
info: {title: Parcels, version: "2.1"}
paths:
  /parcels/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer, format: int64}}]
    get:
      operationId: findParcel
      responses:
        "200": {description: The parcel, content: {application/json: {schema: {$ref: "#/components/schemas/Parcel"}}}}
        "404": {description: No such parcel}
    put:
      operationId: redirectParcel
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Address"}}}}
      responses: {"204": {description: Redirected}}
components:
  schemas:
    Address:
      type: object
      required: [city]
      properties: {street: {type: string}, city: {type: string}}
    Parcel:
      type: object
      properties:
        grams: {type: integer, minimum: 1}
        to: {$ref: "#/components/schemas/Address"}
        state: {type: string, enum: [posted, delivered]}
        scans: {type: array, items: {type: string, format: date}}
