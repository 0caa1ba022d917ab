#include <nlohmann/json.hpp>

#include "routes.h"
#include "zouave/base/environment.h"
#include "zouave/v1/geolocator.pb.h"

namespace zouave::server {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using Json = nlohmann::ordered_json;

Json reference_to(const Descriptor& message) {
  if (message.file() != v1::Post::descriptor()->file()) return {{"type", "object"}};
  return {{"$ref", std::format("#/components/schemas/{}", message.name())}};
}

Json schema_of_one(const FieldDescriptor& field) {
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return reference_to(*field.message_type());
    case FieldDescriptor::CPPTYPE_STRING:
      return {{"type", "string"}};
    case FieldDescriptor::CPPTYPE_BOOL:
      return {{"type", "boolean"}};
    case FieldDescriptor::CPPTYPE_UINT32:
      return {{"type", "integer"}, {"minimum", 0}};
    case FieldDescriptor::CPPTYPE_ENUM: {
      Json schema{{"type", "string"}};
      for (int i = 0; i < field.enum_type()->value_count(); ++i)
        schema["enum"].push_back(field.enum_type()->value(i)->name());
      return schema;
    }
    default:
      return {{"type", "number"}};
  }
}

Json properties_of(const Descriptor& message) {
  Json properties = Json::object();
  for (int i = 0; i < message.field_count(); ++i) {
    const FieldDescriptor& field = *message.field(i);
    properties[std::string(field.name())] =
        field.is_repeated() ? Json{{"type", "array"}, {"items", schema_of_one(field)}}
                            : schema_of_one(field);
  }
  return properties;
}

Json content_of(const Json& schema, const char* type = "application/json") {
  return {{type, {{"schema", schema}}}};
}

Json operation_of(const Route& route) {
  const auto& rpc = *v1::Post::descriptor()->file()->service(0)->FindMethodByName(route.rpc);
  const Json reply = content_of(reference_to(*rpc.output_type()),
                                rpc.server_streaming() ? "text/event-stream" : "application/json");
  const Json fault =
      content_of({{"type", "object"}, {"properties", {{"error", {{"type", "string"}}}}}});
  Json operation{
      {"operationId", route.rpc},
      {"summary", route.summary},
      {"responses",
       {{"200", {{"description", "The answer"}, {"content", reply}}},
        {"default",
         {{"description",
           "400 bad request, 401 no token, 403 other origin, 409 failed reload, 413 too large, "
           "429 overloaded, 503 stopping"},
          {"content", fault}}}}}};
  if (std::string_view(route.verb) == "post") {
    operation["requestBody"] = {{"required", rpc.input_type()->field_count() > 0},
                                {"content", content_of(reference_to(*rpc.input_type()))}};
    return operation;
  }
  const Json properties = properties_of(*rpc.input_type());
  for (const auto& [name, schema] : properties.items())
    operation["parameters"].push_back(
        {{"name", name}, {"in", "query"}, {"required", name == "feed"}, {"schema", schema}});
  return operation;
}

}  // namespace

std::string openapi_description() {
  Json description{{"openapi", "3.0.3"},
                   {"info",
                    {{"title", "Zouave"},
                     {"version", version()},
                     {"description", "geolocator.proto documents each field."}}},
                   {"security", Json::array({Json::object(), {{"token", Json::array()}}})}};
  for (const Route& route : kRoutes)
    description["paths"][route.path][route.verb] = operation_of(route);
  Json& components = description["components"];
  components["securitySchemes"]["token"] = {{"type", "http"}, {"scheme", "bearer"}};
  const auto& file = *v1::Post::descriptor()->file();
  for (int i = 0; i < file.message_type_count(); ++i) {
    const Descriptor& message = *file.message_type(i);
    components["schemas"][std::string(message.name())] = {{"type", "object"},
                                                          {"properties", properties_of(message)}};
  }
  return description.dump(1);
}

}  // namespace zouave::server
