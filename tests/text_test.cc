#include "support/fixtures.h"
#include "zouave/text/clean.h"

namespace zouave::testing {
namespace {

std::string cleaned(std::string_view post) {
  return text::encode(text::clean(text::decode(post)).text);
}

TEST(Clean, UndoesEscapesAndShrinksUrls) {
  EXPECT_EQ(cleaned("Nice &amp; Vence &#233;t&#xE9; https://t.co/Lyon fin"),
            "Nice & Vence été http fin");
  EXPECT_EQ(cleaned("R&D &inconnu; &#0;"), "R& D & inconnu; &# 0;");
}

TEST(Clean, OpensHashtagsButNotProse) {
  EXPECT_EQ(cleaned("#InondationsAude #Sdis06 #val_d_oise McDonald"),
            "# Inondations Aude # Sdis 06 # val d oise McDonald");
}

TEST(Clean, PartsNamesFromThePunctuationBeforeThem) {
  EXPECT_EQ(cleaned("l’Aude\n\t(Saint-Denis) 5,4"), "l' Aude ( Saint-Denis) 5,4");
}

TEST(Clean, KeepsTheSourceOfEachCharacter) {
  const text::CleanText out = text::clean(U"🌊&gt;é");
  EXPECT_EQ(out.text, U"🌊> é");
  EXPECT_THAT(out.sources,
              ElementsAre(text::Span{0, 1}, text::Span{1, 5}, text::Span{5, 5}, text::Span{5, 6}));
}

TEST(NameKey, IsSharedByTheSpellingsOfAName) {
  for (const char* spelling : {"Saint-Étienne", "ST ETIENNE", "saint etienne", "SaintEtienne",
                               "St-E\u0301tienne", "𝗦𝗮𝗶𝗻𝘁-Étienne"}) {
    EXPECT_EQ(text::name_key(spelling), "saintetienne") << spelling;
  }
  EXPECT_EQ(text::name_key("Nœux"), "noeux");
}

TEST(Decode, NamesTheInvalidByte) {
  EXPECT_THAT(error_from([] { text::decode("Al\xE8s"); }), HasSubstr("not valid UTF-8 (byte 2)"));
}

}  // namespace
}  // namespace zouave::testing
